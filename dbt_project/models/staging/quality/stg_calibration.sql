{{ stack('calibration', ['option', 'rating', 'win_probability']) }}
