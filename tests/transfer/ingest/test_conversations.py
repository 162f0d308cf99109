import json
import random
import shutil
import time

import pytest

from silly_memory.store.log import events, unrecorded
from silly_memory.store.project import Project
from silly_memory.transfer.ingest import run
from tests.support import files_holding, git
from tests.tools.transcripts import samples
from tests.tools.transcripts.samples import START, WRITERS

CHAT = [("user", "remember that staging listens on port 8443"), ("assistant", "remember that replies never teach")]
TOKEN = "ghp_" + "a1B2" * 9


def texts(project):
    return [event["text"] for event in events.stream(project.store, events.TURNS)]


def facts(cli, *words):
    return [fact["text"].lower().rstrip(".") for fact in cli("list", "--json", *words).json]


@pytest.fixture
def other(user_home):
    root = user_home / "work" / "other"
    root.mkdir(parents=True)
    git(root, "init", "-q")
    return root


@pytest.mark.parametrize("tool", WRITERS)
def test_a_tools_transcripts_teach_once_with_their_own_date(tool, cli, project, user_home):
    WRITERS[tool](user_home, project.root, CHAT)
    [first] = cli("ingest", "--json").json
    counts = {"sessions": 1, "turns": 2, "skipped": 0, "pages": 0, "facts": 1, "commits": 0}
    assert first == {"project": project.root, **counts}
    [fact] = cli("list", "--json").json
    assert "8443" in fact["text"]
    assert (fact["date"], fact["session"]) == (time.strftime("%Y-%m-%d", time.localtime(START)), "s1")
    assert "nothing new" in cli("ingest").out
    assert texts(project) == [text for _, text in CHAT]


def test_plain_lines_are_searchable_by_ref_and_only_the_user_teaches(cli, project, tmp_path):
    cli("ingest", samples.plain(tmp_path / "t.jsonl", [("Mel", "remember that I adopted a greyhound"), CHAT[0]]))
    assert [hit["ref"] for hit in cli("recall", "greyhound", "--in", "history", "--json").json][:1] == ["r0"]
    assert facts(cli) == ["staging listens on port 8443"]


def test_a_transcript_that_grew_adds_only_its_new_turns(cli, project, user_home):
    chat = [("user", "yes"), ("assistant", "Done."), ("user", "yes")]
    for length in (1, 3):
        samples.codex(user_home, project.root, chat[:length])
        cli("ingest")
    assert texts(project) == ["yes", "Done.", "yes"]


def test_turns_from_all_files_are_learned_in_the_order_they_were_said(cli, project, user_home):
    samples.claude_code(
        user_home, project.root, [("user", "forget that we use npm for all installs")], "b", START + 9e4
    )
    samples.opencode(user_home, project.root, [("user", "remember that we use npm for all installs")], "a", START)
    cli("ingest")
    assert facts(cli, "--status", "archived") == ["we use npm for all installs"]


def test_an_old_transcript_does_not_retire_a_newer_fact(cli, project, user_home):
    cli("add", "staging listens on port 9000")
    samples.claude_code(user_home, project.root, [("user", "remember that staging now listens on port 8443")])
    cli("ingest")
    assert "staging listens on port 9000" in facts(cli)


def test_turns_that_the_hooks_captured_are_not_doubled(cli, project, user_home):
    chat = [("user", "before install"), ("assistant", "Old."), ("user", "after install"), ("assistant", "New.")]
    samples.claude_code(user_home, project.root, chat)
    live = [("prompt", "after install", START + 2.3), ("reply", "New. As the hook saw it.", START + 3.1)]
    events.append(project.store, [events.new(kind, "claude-code", "s1", text=text, at=at) for kind, text, at in live])
    cli("ingest")
    assert sorted(texts(project)) == ["New. As the hook saw it.", "Old.", "after install", "before install"]


@pytest.mark.parametrize("tool", ["claude-code", "opencode"])
def test_a_fork_adds_only_its_own_turns(tool, cli, project, user_home):
    WRITERS[tool](user_home, project.root, CHAT, "s1")
    WRITERS[tool](user_home, project.root, [*CHAT, ("user", "in the fork")], "s2")
    cli("ingest")
    assert len(texts(project)) == 3


@pytest.mark.parametrize("fork", ["a-fork", "z-fork"])
def test_an_unrecorded_session_stays_out_even_through_a_fork(fork, cli, project, user_home):
    samples.claude_code(user_home, project.root, CHAT, "quiet")
    samples.claude_code(user_home, project.root, [*CHAT, ("user", "in the fork")], fork)
    unrecorded.add(project.home, "quiet")
    cli("ingest")
    assert texts(project) == ["in the fork"]


def test_secrets_and_private_text_reach_no_file(cli, project, tmp_path):
    long = "word " * 1597 + TOKEN  # the token straddles the cut
    said = [("user", f"remember that ci uses {TOKEN} <private>my diagnosis</private>"), (TOKEN, long)]
    cli("ingest", samples.plain(tmp_path / "t.jsonl", said, session=TOKEN))
    assert len(texts(project)) == 2
    assert max(map(len, texts(project))) <= events.LONGEST["text"]
    assert files_holding(project.home.path, TOKEN[:10]) == files_holding(project.home.path, "diagnosis") == []


def test_a_deleted_fact_does_not_come_back(cli, project, user_home):
    samples.claude_code(user_home, project.root, CHAT)
    cli("ingest")
    cli("delete", cli("list", "--json").json[0]["id"], "--confirm")
    samples.codex(user_home, project.root, CHAT, "s2")
    assert cli("ingest", "--json").json[0]["turns"] == 2
    assert facts(cli) == []
    assert files_holding(project.home.path, "port 8443") == []


def test_an_interrupted_run_is_finished_by_the_next(cli, project, tmp_path, monkeypatch):
    def interrupt(project):
        if texts(project):
            raise KeyboardInterrupt

    said = [("Mel", f"turn {n}") for n in range(1200)]
    path = samples.plain(tmp_path / "t.jsonl", said)
    with monkeypatch.context() as patch:
        patch.setattr(run, "PARTS_PER_STEP", 1)
        patch.setattr(run, "learn_pending", interrupt)
        assert cli("ingest", path, check=False).code == 130
    assert 0 < len(texts(project)) < 1200
    cli("ingest", path)
    assert texts(project) == [text for _, text in said]


def test_lines_without_a_time_or_from_the_future_count_as_now_and_only_once(cli, project, tmp_path):
    lines = [{"speaker": "Mel", "text": "a"}, {"speaker": "Mel", "text": "b", "time": "2999-01-01"}]
    before = time.time() - 1
    for _ in range(2):
        cli("ingest", samples.write(tmp_path / "t.jsonl", lines))
    assert [before < event["at"] <= time.time() for event in events.stream(project.store, events.TURNS)] == [True] * 2


def test_other_projects_wait_for_all(cli, project, user_home, other):
    samples.claude_code(user_home, f"{project.root}/since/removed", [("user", "here")], "s1")
    samples.codex(user_home, other, [("user", "there")], "s2")
    samples.gemini(user_home, user_home / "gone", [("user", "nowhere")], "s3")
    assert "1 transcript of other projects" in cli("ingest").err
    assert not (other / ".silly-memory").exists()
    cli("ingest", "--all")
    assert (texts(project), texts(Project.at(project.home, str(other)))) == (["here"], ["there"])
    assert not (user_home / "gone").exists()


def test_a_named_transcript_comes_here_but_a_folder_is_sorted(cli, project, user_home, other):
    path = samples.claude_code(user_home, other, [("user", "there")])
    samples.claude_code(user_home, "/another/machine", [("user", "moved")], "s2", START + 5)
    cli("ingest", user_home / ".claude" / "projects")
    assert texts(project) == ["moved"]
    cli("ingest", path)
    assert texts(project) == ["moved", "there"]


def test_a_project_that_is_off_is_left_alone(cli, project, user_home):
    samples.claude_code(user_home, project.root, CHAT)
    cli("off")
    refused = cli("ingest", check=False)
    assert (refused.code, "memory on" in refused.err) == (1, True)
    assert "memory is off there" in cli("ingest", "--all").err
    assert texts(project) == []


def test_a_damaged_database_does_not_stop_the_other_tools(cli, project, user_home):
    samples.opencode(user_home, project.root, CHAT).write_text("not a database")
    samples.codex(user_home, project.root, CHAT)
    assert "opencode.db" in cli("ingest").err
    assert len(texts(project)) == 2


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "not a file"), ("a,b\n", "not a transcript"), ("", "not a transcript")]
)
def test_a_bad_path_stops_the_run_before_anything_changes(content, cause, cli, project, tmp_path):
    if content is not None:
        (tmp_path / "bad").write_text(content)
    result = cli("ingest", samples.plain(tmp_path / "t.jsonl", CHAT), tmp_path / "bad", check=False)
    assert (result.code, cause in result.err, texts(project)) == (1, True, [])


def test_with_nothing_to_read_nothing_is_created(cli, project):
    shutil.rmtree(project.home.path)
    assert cli("ingest").out == "Found nothing to read.\n"
    assert project.home.stores() == []


def test_a_folder_of_damaged_transcripts_gives_only_whole_events(cli, project, user_home):
    rng = random.Random(1)
    for number in range(40):
        where = (user_home / "old", project.root, CHAT, f"s{number}", START + 10 * number)
        written = [WRITERS[tool](*where) for tool in ("claude-code", "codex", "gemini")]
        for path in (*written, samples.plain(user_home / "plain.jsonl", *where[2:])):
            records = [samples.mutated(json.loads(line), rng) for line in path.read_text().splitlines()]
            samples.write(user_home / "damaged" / f"{number}-{path.name}", records)
    [result] = cli("ingest", user_home / "damaged", "--json").json
    assert result["turns"] == len(texts(project)) > 20
    assert cli("ingest", user_home / "damaged", "--json").json[0]["turns"] == 0


def test_the_end_of_a_long_reply_is_kept(cli, project, user_home):
    samples.codex(user_home, project.root, [("assistant", "A line of work.\n" * 2000 + "The conclusion.")])
    cli("ingest")
    assert texts(project)[0].endswith("The conclusion.")


def test_a_log_that_has_not_changed_is_not_read_again(cli, project, user_home, monkeypatch):
    samples.claude_code(user_home, project.root, [("user", "add it"), ("assistant", "Added.")])
    cli("ingest")
    monkeypatch.setattr("silly_memory.hook.capture.prompt_text", pytest.fail)
    assert "nothing new (2 turns already known" in cli("ingest").out
