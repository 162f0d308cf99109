from pathlib import Path

import pytest

from silly_memory.embed import weights
from tests.embed.support import PUBLISHED, damage_weights, give_weights, hub_copy, model_folder
from tests.recall.support import remember


def test_embed_shows_progress_and_does_nothing_twice(cli, project, home):
    give_weights(home)
    remember(project.store, "tea", "toast")
    first, second = cli("embed", "--json"), cli("embed", "--all", "--json")
    assert (first.json["embedded"], second.json["embedded"]) == (2, 0)
    assert "2/2" in first.err


def test_embed_without_weights_names_the_remedy(cli, project):
    remember(project.store, "tea")
    assert "memory weights add DIR" in cli("embed").out


def test_status_fails_only_on_damage(cli, home):
    assert cli("weights", "status", "--json").json["state"] == "missing"
    give_weights(home)
    assert cli("weights", "--json").json["state"] == "ok"
    damage_weights(home)
    result = cli("weights", "status", check=False)
    assert (result.code, "damaged" in result.out) == (1, True)


def test_add_converts_to_the_very_bytes_that_the_build_packs(cli, home):
    expected = Path(weights.path(model_folder())).read_bytes()
    cli("weights", "add", hub_copy(PUBLISHED, "model.safetensors"))
    assert Path(weights.path(home.weights)).read_bytes() == expected


def test_adding_a_wrong_folder_keeps_the_weights(cli, home, tmp_path):
    give_weights(home)
    assert "model.safetensors is missing" in cli("weights", "add", tmp_path, check=False).err
    assert weights.state(home.weights, deep=True) == "ok"


@pytest.mark.parametrize("names", [[], ["MEMORY_ALLOW_NETWORK", "MEMORY_SKIP_MODEL_DOWNLOAD"]])
def test_fetch_needs_leave(cli, monkeypatch, names):
    monkeypatch.setattr("silly_memory.embed.fetch.download", pytest.fail)
    for name in names:
        monkeypatch.setenv(name, "1")
    result = cli("weights", "fetch", check=False)
    assert (result.code, (names or ["MEMORY_ALLOW_NETWORK"])[-1] in result.err) == (1, True)


@pytest.mark.parametrize("words", [["add"], ["status", "somewhere"]])
def test_bad_usage(cli, words):
    assert cli("weights", *words, check=False).code == 2
