"""A Defilade bot: each platoon advances on the nearest objective that its side does not hold.

defilade run river-crossing --ai "red=exec:python3 examples/bot.py"
"""

import json
import math
import sys

# The protocol is UTF-8, which on Windows is not Python's default. What json.dumps writes is plain ASCII.
lines = (line.decode("utf-8") for line in sys.stdin.buffer)
start = json.loads(next(lines))
places = {objective["objective"]: objective["at"] for objective in start["objectives"]}
sent: dict[str, list[int]] = {}  # Where each platoon was last sent.

for line in lines:
    turn = json.loads(line)
    if turn["message"] != "turn":
        break
    for refusal in turn["refused"]:
        print(refusal["reason"], refusal["order"], file=sys.stderr)

    goals = [places[it["objective"]] for it in turn["objectives"] if it["holder"] != start["side"]]
    platoons = {unit["formation"]: unit["at"] for unit in turn["units"] if unit["status"] == "active"}
    orders = []
    for platoon, at in platoons.items():
        if goals and sent.get(platoon) not in goals:
            sent[platoon] = min(goals, key=lambda goal: math.dist(goal, at))
            waypoint = {"to": sent[platoon], "path": "covered", "task": "advance"}
            orders.append({"order": "move", "formation": platoon, "waypoints": [waypoint]})
    print(json.dumps({"orders": orders}), flush=True)
