{{ ratings('team') }}
