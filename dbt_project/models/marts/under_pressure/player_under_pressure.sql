{{ under_pressure('player') }}
