import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import defilade
from defilade_bot.policy import Policy

#: The `defilade` command, for the tests that compare with it.
COMMAND = os.environ.get("DEFILADE_COMMAND")
needs_command = pytest.mark.skipif(COMMAND is None, reason="DEFILADE_COMMAND does not name the game")


def play(env, act, **reset):
    observation, info = env.reset(**reset)
    observations, total = [observation], 0.0
    while "winner" not in info:
        observation, reward, _, _, info = env.step(act(observation, info))
        assert observation in env.observation_space
        observations.append(observation)
        total += reward
    return observations, total, info


def random_actions(env):
    env.action_space.seed(1)
    return lambda _, info: env.action_space.sample(info["action_mask"])


def test_gymnasiums_checks_pass():
    check_env(gymnasium.make("defilade/Skirmish-v0", render_mode="rgb_array").unwrapped)


def test_pettingzoos_checks_pass():
    parallel_api_test(defilade.parallel_env(defilade.SKIRMISH), num_cycles=300)
    parallel_seed_test(defilade.parallel_env, num_cycles=50)


def test_a_seed_gives_the_same_episode_and_another_seed_another():
    env = defilade.BattleEnv(step_seconds=30)
    first, again, other = (play(env, random_actions(env), seed=seed)[0] for seed in (1, 1, 2))
    assert data_equivalence(first, again, exact=True) and not data_equivalence(first, other)


def test_what_the_side_has_not_sighted_changes_no_observation_mask_reward_or_picture(tmp_path):
    other = tmp_path / "other.toml"
    hidden = '\n[[formation]]\nid = "more"\nside = "red"\nunits = ["t72", "t72"]\nat = [94, 62]\n'
    other.write_text(defilade.SKIRMISH.read_text(encoding="utf-8") + hidden, encoding="utf-8")
    runs = []
    for scenario in (defilade.SKIRMISH, other):
        env = defilade.BattleEnv(scenario, opponent="none", render_mode="rgb_array")
        steps = [env.reset(seed=3)] + [env.step([env.actions.index("advance north"), 0, 0]) for _ in range(12)]
        assert not steps[-1][0]["contacts"].any()
        runs.append((steps, env.render()))
    assert data_equivalence(*runs, exact=True)


def test_each_reward_sums_to_what_it_stands_for():
    def total(reward):
        env = defilade.BattleEnv(reward=reward, step_seconds=60)
        return play(env, lambda *_: [0, 0, 0], seed=1)[1:]

    (outcome, info), (score, _), (both, _) = (total(name) for name in ("outcome", "score", "both"))
    assert (info["winner"], outcome) == ("red", -1) and score < 0 and both == pytest.approx(outcome + score)
    assert total(lambda before, after, end: after["t"] - before["t"])[0] == info["seconds"]


def test_any_scenario_can_be_played_from_either_side():
    env = defilade.BattleEnv("river-crossing", side="RED", opponent="commander", step_seconds=300)
    assert play(env, random_actions(env), seed=1)[2]["seconds"] > 300


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"side": "green"}, "no side `green`"),
        ({"opponent": "exec:true"}, "no AI named"),
        ({"scenario": "nowhere.toml"}, "no such file"),
        ({"reward": "glory"}, "no reward"),
        ({"step_seconds": 2.5}, "whole numbers"),
    ],
)
def test_a_wrong_option_is_named(options, words):
    with pytest.raises(ValueError, match=words):
        defilade.BattleEnv(**options)


def test_a_replay_is_not_taken_for_a_scenario(tmp_path):
    env = defilade.BattleEnv()
    env.reset(seed=1)
    env.save_replay(tmp_path / "episode.replay")
    with pytest.raises(ValueError, match="not a save or a replay"):
        defilade.BattleEnv(tmp_path / "episode.replay")


def test_a_wrong_action_is_refused():
    env = defilade.BattleEnv()
    env.reset(seed=1)
    for action in ([0, 0], [0, 0, -1], [0, 0, 99]):
        with pytest.raises(ValueError, match="an action is 3 numbers"):
            env.step(action)


@needs_command
def test_the_bot_fights_the_same_battle_as_its_policy_in_the_environment(tmp_path):
    policy = Policy()
    env = defilade.BattleEnv(side="red", step_seconds=policy.step_seconds)
    play(env, lambda seen, info: policy.act(seen, np.array(info["action_mask"], bool)), options={"battle_seed": 7})
    env.save_replay(tmp_path / "episode.replay")

    def run(*arguments):
        return subprocess.run([COMMAND, *arguments], check=True, capture_output=True, text=True, cwd=tmp_path).stdout

    bot = f'red=exec:"{Path(sys.executable)}" -m defilade_bot'
    result = json.loads(run("run", defilade.SKIRMISH, "--seed", "7", "--ai", "blue=baseline", "--ai", bot, "--json"))
    assert result["hash"] in run("replay", "episode.replay", "--verify")
