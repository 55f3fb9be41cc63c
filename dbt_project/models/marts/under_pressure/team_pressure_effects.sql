{{ pressure_effects('team') }}
