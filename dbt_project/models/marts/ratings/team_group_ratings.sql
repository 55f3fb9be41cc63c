{{ ratings('team', 'action_group') }}
