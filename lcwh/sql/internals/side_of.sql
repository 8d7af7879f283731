-- One side of a comparison, at a place in its lists, oriented so that higher is better.
create or replace temp macro side_of(side, place) as {
    'score': side.sign * side.scores[place],
    'spread': side.spreads[place],
    'count': side.counts[place],
    'held_out_ratio': side.held_out_ratio,
    'score_2x': side.sign * side.ahead[1].score,
    'width_2x': side.ahead[1].gain_high - side.ahead[1].gain_low,
    'score_10x': side.sign * side.ahead[2].score,
    'width_10x': side.ahead[2].gain_high - side.ahead[2].gain_low
};
