"""Defilade's battles as Gymnasium and PettingZoo environments."""

import gymnasium

from ._episode import SKIRMISH
from ._parallel import ParallelBattleEnv
from ._single import BattleEnv

__all__ = ["SKIRMISH", "BattleEnv", "ParallelBattleEnv", "parallel_env"]

parallel_env = ParallelBattleEnv

gymnasium.register("defilade/Skirmish-v0", entry_point="defilade:BattleEnv")
