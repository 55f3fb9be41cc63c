{{ pressure_effects('player') }}
