select match_id, frame, period, seconds, home_share
from {{ by_file('frame_control') }}
