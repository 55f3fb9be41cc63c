{{ under_pressure('team') }}
