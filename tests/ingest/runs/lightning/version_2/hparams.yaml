lr: 0.15
seed: 0
train_size: 80
