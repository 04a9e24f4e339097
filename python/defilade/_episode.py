"""What the two environments share: a battle, and each agent's seat at it."""

import json
import os
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from defilade_bot.encoding import Encoder, Message, Observation

from . import _native, _rewards

SKIRMISH = Path(__file__).with_name("skirmish.toml")

Info = dict[str, Any]


class Seat:
    """One side, as its agent sees and commands it."""

    def __init__(self, battle: _native.Battle, side: int, reward: str | _rewards.Reward, contacts: int) -> None:
        self.side = side
        self.turn: Message = json.loads(battle.turn(side))
        self.encoder = Encoder(json.loads(battle.start(side)), self.turn, contacts)
        self.reward = _rewards.named(reward, self.encoder) if isinstance(reward, str) else reward
        self.end: Message | None = None
        self.briefing = {key: value for key, value in self.encoder.start.items() if key != "seed"}
        self.observation_space = spaces.Dict(
            {name: spaces.Box(-1, 1, values.shape, np.float32) for name, values in self.observation().items()}
        )
        self.action_space = spaces.MultiDiscrete([len(self.encoder.actions)] * len(self.encoder.platoons))

    def observation(self) -> Observation:
        return self.encoder.observe(self.turn)

    def info(self) -> Info:
        # The mask is in the form that the action space's `sample` takes.
        info: Info = {"seconds": self.turn["t"], "action_mask": tuple(self.encoder.mask(self.turn).astype(np.int8))}
        if self.end is not None:
            info |= {field: self.end[field] for field in ("winner", "ending", "scores")}
        return info


class Episodes:
    """One battle after another of the same scenario. `ais` has None for each side that an agent commands."""

    def __init__(
        self,
        scenario: _native.Scenario,
        ais: list[str | None],
        reward: str | _rewards.Reward,
        step_seconds: int,
        contacts: int,
    ) -> None:
        if not all(isinstance(count, Integral) and count >= 1 for count in (step_seconds, contacts)):
            raise ValueError("step_seconds and contacts must be whole numbers, and at least 1")
        self.scenario, self.ais, self.step_seconds = scenario, ais, step_seconds
        self.battle = _native.Battle(scenario, 0, ais)
        self.seats = [Seat(self.battle, side, reward, contacts) for side, ai in enumerate(ais) if ai is None]

    def reset(self, random: np.random.Generator, options: dict[str, Any] | None) -> None:
        seed = (options or {}).get("battle_seed", random.integers(2**63))
        if not 0 <= seed < 2**64:
            raise ValueError(f"battle_seed must be from 0 to 2**64 - 1, not {seed}")
        self.battle = _native.Battle(self.scenario, int(seed), self.ais)
        for seat in self.seats:
            seat.turn, seat.end = json.loads(self.battle.turn(seat.side)), None

    def step(self, actions: list[ArrayLike | None]) -> tuple[list[float], bool]:
        """Takes an action for each seat. Returns their rewards, and whether the battle is over."""
        for seat, action in zip(self.seats, actions, strict=True):
            if action is not None and (orders := seat.encoder.orders(seat.turn, action)):
                self.battle.reply(seat.side, json.dumps({"orders": orders}))
        is_over = self.battle.advance(self.step_seconds)
        rewards = []
        for seat in self.seats:
            before, was_over = seat.turn, seat.end is not None
            seat.turn = json.loads(self.battle.turn(seat.side))
            seat.end = json.loads(self.battle.end(seat.side)) if is_over else None
            rewards.append(0.0 if was_over else seat.reward(before, seat.turn, seat.end))
        return rewards, is_over

    def picture(self, side: int | None) -> NDArray[np.uint8]:
        width, height, pixels = self.battle.picture(side)
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[:, :, :3].copy()


def load(scenario: str | os.PathLike[str], render_mode: str | None) -> _native.Scenario:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"the only render mode is 'rgb_array', not {render_mode!r}")
    return _native.Scenario(os.fspath(scenario))
