{{ stack('metrics', ['rating', 'win_probability', 'pregame']) }}
