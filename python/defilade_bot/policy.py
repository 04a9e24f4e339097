"""A trained network, run with NumPy."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .encoding import Observation

WEIGHTS = Path(__file__).with_name("weights.npz")


class Policy:
    def __init__(self, path: Path = WEIGHTS) -> None:
        with np.load(path) as stored:
            self.step_seconds = int(stored["step_seconds"])
            self.layers = [(stored[f"weights{n}"], stored[f"biases{n}"]) for n in range(int(stored["layers"]))]

    def act(self, observation: Observation, mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The likeliest action that the mask allows, for each platoon."""
        values = np.concatenate([observation[name].ravel() for name in sorted(observation)])
        if (values.size, mask.size) != (self.layers[0][0].shape[1], self.layers[-1][1].size):
            raise ValueError("these weights were trained for a battle with other platoons or objectives")
        for weights, biases in self.layers[:-1]:
            values = np.tanh(weights @ values + biases)
        weights, biases = self.layers[-1]
        choices: NDArray[np.intp] = np.where(mask, (weights @ values + biases).reshape(mask.shape), -np.inf).argmax(1)
        return choices
