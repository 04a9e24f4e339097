"""The learned commander as a bot. It may be given a file of weights in place of its own.

defilade play python/defilade/skirmish.toml --ai "red=exec:python3 python/defilade_bot"
"""

import json
import sys
from pathlib import Path

# Run by its folder's path, it is not installed, and Python looks only inside that folder.
sys.path.insert(0, str(Path(__file__).parent.parent))

from defilade_bot.encoding import Encoder  # noqa: E402
from defilade_bot.policy import WEIGHTS, Policy  # noqa: E402


def main() -> None:
    policy, encoder = Policy(Path(sys.argv[1]) if len(sys.argv) > 1 else WEIGHTS), None
    # Read as bytes, since the protocol is UTF-8 whatever the system's encoding.
    messages = map(json.loads, sys.stdin.buffer)
    start, next_step = next(messages), 0
    for turn in messages:
        if turn["message"] != "turn":
            break
        encoder, orders = encoder or Encoder(start, turn), []
        if turn["t"] >= next_step:
            next_step = turn["t"] + policy.step_seconds
            orders = encoder.orders(turn, policy.act(encoder.observe(turn), encoder.mask(turn)))
        print(json.dumps({"orders": orders}), flush=True)


try:
    main()
except (OSError, ValueError) as error:
    sys.exit(f"defilade_bot: {error}")
