{{ ratings('player') }}
