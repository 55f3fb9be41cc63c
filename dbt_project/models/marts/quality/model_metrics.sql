{{ stack('metrics', ['rating', 'win_probability', 'pregame', 'pitch_value', 'pitch_value']) }}
