select match_id, frame, track, x, y, vx, vy
from {{ by_file('track_positions') }}
