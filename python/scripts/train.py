"""Trains the learned commander, on both sides of a small battle, and writes its weights and its learning curve."""

import argparse
import csv
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import defilade

STEP_SECONDS = 30
ENVIRONMENTS = 8
STEPS_A_ROLLOUT = 256
#: Rollouts between two points of the curve.
ROLLOUTS_A_POINT = 4


def export(model: MaskablePPO, path: Path) -> None:
    layers = [layer for layer in model.policy.mlp_extractor.policy_net if isinstance(layer, torch.nn.Linear)]
    layers.append(model.policy.action_net)
    arrays = {"step_seconds": STEP_SECONDS, "layers": len(layers)}
    for number, layer in enumerate(layers):
        arrays[f"weights{number}"] = layer.weight.detach().numpy()
        arrays[f"biases{number}"] = layer.bias.detach().numpy()
    np.savez_compressed(path, allow_pickle=False, **arrays)


def draw_curve(folder: Path, opponent: str) -> None:
    curve = np.genfromtxt(folder / "curve.csv", delimiter=",", names=True)
    figure = Figure(figsize=(7, 3), layout="constrained")
    axes = figure.add_subplot(xlabel="Thousands of steps", ylabel=f"Wins against {opponent}, %", ylim=(0, 100))
    axes.plot(curve["steps"] / 1000, curve["win_rate"] * 100)
    axes.grid(alpha=0.3)
    figure.savefig(folder / "curve.png", metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder for weights.npz, curve.csv and curve.png")
    parser.add_argument("--scenario", default=defilade.SKIRMISH, help="its sides must have as many platoons")
    parser.add_argument("--opponent", default="baseline")
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)

    sides = defilade.parallel_env(options.scenario).possible_agents
    make = partial(defilade.BattleEnv, options.scenario, opponent=options.opponent, step_seconds=STEP_SECONDS)
    battles = DummyVecEnv([partial(make, side=sides[number % 2]) for number in range(ENVIRONMENTS)])
    model = MaskablePPO(
        "MultiInputPolicy",
        VecMonitor(battles),
        n_steps=STEPS_A_ROLLOUT,
        batch_size=256,
        n_epochs=6,
        learning_rate=6e-4,
        gamma=1.0,
        ent_coef=0.005,
        policy_kwargs={"net_arch": [128, 128]},
        seed=options.seed,
    )
    wins: list[bool] = []

    def note_results(state: dict[str, list[dict[str, str]]], _: object) -> bool:
        ended = ((number, info) for number, info in enumerate(state["infos"]) if "winner" in info)
        wins.extend(info["winner"] == sides[number % 2] for number, info in ended)
        return True

    began = time.monotonic()
    with open(options.out / "curve.csv", "w", newline="", encoding="utf-8", buffering=1) as file:
        curve = csv.writer(file, lineterminator="\n")
        curve.writerow(["steps", "seconds", "battles", "win_rate"])
        while model.num_timesteps < options.steps:
            model.learn(ENVIRONMENTS * STEPS_A_ROLLOUT * ROLLOUTS_A_POINT, note_results, reset_num_timesteps=False)
            curve.writerow([model.num_timesteps, round(time.monotonic() - began), len(wins), f"{np.mean(wins):.3f}"])
            wins.clear()
            export(model, options.out / "weights.npz")
    draw_curve(options.out, options.opponent)


if __name__ == "__main__":
    main()
