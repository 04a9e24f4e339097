"""Two agents, one for each side."""

import os
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from defilade_bot.encoding import CONTACTS, Observation

from ._episode import SKIRMISH, Episodes, Info, load
from ._rewards import Reward

T = TypeVar("T")
ByAgent = dict[str, T]


class ParallelBattleEnv(ParallelEnv):  # type: ignore[misc]
    """The agents are named by the sides' ids."""

    metadata = {"name": "defilade_v0", "render_modes": ["rgb_array"], "render_fps": 10}

    def __init__(
        self,
        scenario: str | os.PathLike[str] = SKIRMISH,
        *,
        reward: str | Reward = "both",
        step_seconds: int = 5,
        contacts: int = CONTACTS,
        render_mode: str | None = None,
    ) -> None:
        loaded = load(scenario, render_mode)
        self._episodes = Episodes(loaded, [None, None], reward, step_seconds, contacts)
        self._seats = dict(zip(loaded.sides, self._episodes.seats, strict=True))
        self._random = np.random.default_rng()
        self.possible_agents = loaded.sides
        self.agents: list[str] = []
        self.render_mode = render_mode
        #: By agent, what `BattleEnv` has under the same names.
        self.platoons = {agent: seat.encoder.platoons for agent, seat in self._seats.items()}
        self.actions = {agent: seat.encoder.actions for agent, seat in self._seats.items()}
        self.briefing = {agent: seat.briefing for agent, seat in self._seats.items()}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._seats[agent].observation_space

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self._seats[agent].action_space

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent[Observation], ByAgent[Info]]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._episodes.reset(self._random, options)
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(
        self, actions: ByAgent[ArrayLike]
    ) -> tuple[ByAgent[Observation], ByAgent[float], ByAgent[bool], ByAgent[bool], ByAgent[Info]]:
        """An agent that is left out carries on with its orders."""
        if strangers := actions.keys() - self._seats.keys():
            raise ValueError(f"there is no side {strangers.pop()!r}; the sides are {self.possible_agents}")
        rewards, is_over = self._episodes.step([actions.get(agent) for agent in self._seats])
        self.agents = [] if is_over else self.agents
        ended, truncated = dict.fromkeys(self._seats, is_over), dict.fromkeys(self._seats, False)
        return self._observations(), dict(zip(self._seats, rewards, strict=True)), ended, truncated, self._infos()

    def render(self) -> NDArray[np.uint8] | None:
        """The battle as it is, with both sides."""
        return self._episodes.picture(None) if self.render_mode else None

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the episode so far, for `defilade replay`."""
        self._episodes.battle.write_replay(path)

    def _observations(self) -> ByAgent[Observation]:
        return {agent: seat.observation() for agent, seat in self._seats.items()}

    def _infos(self) -> ByAgent[Info]:
        return {agent: seat.info() for agent, seat in self._seats.items()}
