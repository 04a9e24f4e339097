"""Measures the environment's speed, and the learned commander and random actions on seeds 1 to 100 of each side."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

import defilade
from defilade_bot.encoding import Observation
from defilade_bot.policy import Policy

SEEDS = range(1, 101)

Agent = Callable[[defilade.BattleEnv, Observation], ArrayLike]


def masks(env: defilade.BattleEnv) -> np.typing.NDArray[np.bool_]:
    return env.action_masks().reshape(len(env.platoons), -1)


def at_random(random: np.random.Generator) -> Agent:
    return lambda env, _: (random.random((len(env.platoons), len(env.actions))) * masks(env)).argmax(1)


def speed() -> None:
    env, agent = defilade.BattleEnv(), at_random(np.random.default_rng(0))
    steps, stepping, resetting = 0, 0.0, 0.0
    for seed in SEEDS:
        began = time.process_time()
        (observation, _), is_over = env.reset(seed=seed), False
        resetting += time.process_time() - began
        while not is_over:
            action, began = agent(env, observation), time.process_time()
            observation, _, is_over, _, _ = env.step(action)
            steps, stepping = steps + 1, stepping + time.process_time() - began
    print(f"{steps / stepping:.0f} steps a second; a reset takes {1000 * resetting / len(SEEDS):.1f} ms")


def wins(agent: Agent, opponent: str, step_seconds: int) -> int:
    count = 0
    for side in ("blue", "red"):
        env = defilade.BattleEnv(side=side, opponent=opponent, step_seconds=step_seconds)
        for seed in SEEDS:
            observation, info = env.reset(options={"battle_seed": seed})
            while "winner" not in info:
                observation, _, _, _, info = env.step(agent(env, observation))
            count += info["winner"] == side
    return count


def main() -> None:
    speed()
    policy = Policy()
    agents: dict[str, Agent] = {
        "Random actions": at_random(np.random.default_rng(0)),
        "The learned commander": lambda env, observation: policy.act(observation, masks(env)),
    }
    for name, agent in agents.items():
        for opponent in ("baseline", "commander"):
            print(f"{name} against {opponent}: {wins(agent, opponent, policy.step_seconds)} of {2 * len(SEEDS)}")


if __name__ == "__main__":
    main()
