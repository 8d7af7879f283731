lr: 0.15
seed: 1
train_size: 20
