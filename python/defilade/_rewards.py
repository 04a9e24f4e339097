"""What a step is worth to a side."""

from collections.abc import Callable

from defilade_bot.encoding import Encoder, Message

#: Takes the turn before the step, the turn after it, and the `end` message if the battle is over.
Reward = Callable[[Message, Message, Message | None], float]


def named(name: str, encoder: Encoder) -> Reward:
    side, enemy = encoder.start["side"], encoder.start["enemy"]

    def outcome(_before: Message, _after: Message, end: Message | None) -> float:
        return 0.0 if end is None or end["winner"] is None else 1.0 if end["winner"] == side else -1.0

    def score(before: Message, after: Message, _end: Message | None) -> float:
        earlier, later = (turn["scores"][side] - turn["scores"][enemy] for turn in (before, after))
        return float(later - earlier) / encoder.score_scale

    def both(before: Message, after: Message, end: Message | None) -> float:
        return outcome(before, after, end) + score(before, after, end)

    rewards = {"outcome": outcome, "score": score, "both": both}
    if name not in rewards:
        raise ValueError(f"there is no reward {name!r}; choose from {', '.join(rewards)}, or give a function")
    return rewards[name]
