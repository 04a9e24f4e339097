"""One agent against a built-in AI."""

import os
from typing import Any, cast

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from defilade_bot.encoding import CONTACTS, Observation

from ._episode import SKIRMISH, Episodes, Info, load
from ._rewards import Reward


class BattleEnv(gymnasium.Env[Observation, ArrayLike]):
    """The agent commands `side`, or the scenario's first, and knows only what that side has sighted."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}

    def __init__(
        self,
        scenario: str | os.PathLike[str] = SKIRMISH,
        *,
        side: str | None = None,
        opponent: str = "baseline",
        reward: str | Reward = "both",
        step_seconds: int = 5,
        contacts: int = CONTACTS,
        render_mode: str | None = None,
    ) -> None:
        loaded = load(scenario, render_mode)
        ais: list[str | None] = [opponent, opponent]
        ais[0 if side is None else loaded.side(side)] = None
        self._episodes = Episodes(loaded, ais, reward, step_seconds, contacts)
        (self._seat,) = self._episodes.seats
        self.observation_space = cast(gymnasium.Space[Observation], self._seat.observation_space)
        self.action_space = self._seat.action_space
        self.render_mode = render_mode
        #: The names of the rows of an action, and of its values.
        self.platoons, self.actions = self._seat.encoder.platoons, self._seat.encoder.actions
        #: The bot protocol's `start` message, which has the map.
        self.briefing = self._seat.briefing

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._episodes.reset(self.np_random, options)
        return self._seat.observation(), self._seat.info()

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        (reward,), is_over = self._episodes.step([action])
        # The time limit is one of the battle's rules, so reaching it is no truncation.
        return self._seat.observation(), reward, is_over, False, self._seat.info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The platoons' masks end to end, as MaskablePPO takes them."""
        return self._seat.encoder.mask(self._seat.turn).ravel()

    def render(self) -> Any:  # noqa: ANN401  Gymnasium's own type for it cannot be narrowed.
        """The battle as the agent's side knows it."""
        return self._episodes.picture(self._seat.side) if self.render_mode else None

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the episode so far, for `defilade replay`."""
        self._episodes.battle.write_replay(path)
