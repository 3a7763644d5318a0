import codecs
import os
import re
import threading
import time
from pathlib import Path

import pytest

from bot import logs, settings
from bot.settings import BadSetting, Settings, load
from tests.windows import lacks

TOKEN = "abc.DEF-ghi_123"
PLAIN = f"DISCORD_TOKEN={TOKEN}\nSHUTBOX_TURN_SECONDS=45\n"


def from_file(folder, content, **environment):
    (folder / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(environment, folder)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + PLAIN.encode("utf-16-be"),
        PLAIN.encode("utf-16-le"),
        f"# café – don’t share\n{PLAIN}".encode("cp1252"),
        f"DISCORD_TOKEN=“{TOKEN}”\nSHUTBOX_TURN_SECONDS=‘45’ # short",
        f"DISCORD_TOKEN=“{TOKEN}”\nSHUTBOX_TURN_SECONDS=45".encode("cp1252"),
        f"export DISCORD_TOKEN=\"{TOKEN}\"\nexport SHUTBOX_TURN_SECONDS='45'",
        f'DISCORD_TOKEN="Bot {TOKEN}"\n  shutbox_turn_seconds = 45  \n\n',
        f"DISCORD_TOKEN=Bot\u00a0{TOKEN}\u200b\nSHUTBOX_TURN_SECONDS=45",
        f"DISCORD_TOKEN=\nOTHER_PROGRAM=1\n{PLAIN}",
    ],
)
def test_a_file_as_people_really_save_it(tmp_path, content):
    assert from_file(tmp_path, content) == Settings(TOKEN, tmp_path / "data/shutbox.db", 45)


def test_the_example_file_needs_only_a_token_and_shows_the_defaults(tmp_path):
    example = (
        (Path(__file__).parent.parent / ".env.example")
        .read_text()
        .replace("TOKEN=", f"TOKEN={TOKEN}")
    )
    defaults = Settings(TOKEN, tmp_path / "data/shutbox.db")
    assert (
        from_file(tmp_path, example)
        == from_file(tmp_path, example.replace("#SHUTBOX", "SHUTBOX"))
        == defaults
    )


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    loaded = from_file(
        tmp_path, PLAIN, SHUTBOX_TURN_SECONDS="1", DISCORD_TOKEN="", SHUTBOX_LOG_LEVEL="debug"
    )
    assert loaded.token == TOKEN
    assert loaded.turn_seconds == 1
    assert loaded.log_level == "DEBUG"
    assert TOKEN not in repr(loaded)


def test_a_path_is_taken_as_written(tmp_path):
    loaded = from_file(tmp_path, PLAIN + r'SHUTBOX_DATABASE="new\table $1.db"')
    assert loaded.database == tmp_path / r"new\table $1.db"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "DISCORD_TOKEN is not set"),
        (f"DISCORD_TOKEN={TOKEN} oops", "a space or a symbol"),
        (f"# mine\n\n{TOKEN}\n", "Line 3"),
        (f'DISCORD_TOKEN="{TOKEN}\n', "Line 1"),
        (f"{PLAIN}SHUTBOX_TURN_SECONDS=0", "SHUTBOX_TURN_SECONDS must be a whole number from 1"),
        (f"{PLAIN}SHUTBOX_TURN_SECONDS={TOKEN}", "SHUTBOX_TURN_SECONDS must be"),
        (f"{PLAIN}SHUTBOX_RATE_LIMIT=-1", "SHUTBOX_RATE_LIMIT must be a whole number from 0"),
        (f"{PLAIN}SHUTBOX_LOG_LEVEL=loud", "DEBUG, INFO"),
        pytest.param(f"{PLAIN}OTHER=a{' ' * 200_000}b", "larger than 64 KB", id="large"),
        pytest.param(f"{PLAIN}OTHER=a{' ' * 60_000}b", "Line 3", id="gap"),
        (f"{PLAIN}SHUTBOX_PROXY=socks5://me:{TOKEN}@proxy:1080", "must be an HTTP proxy"),
        (f"{PLAIN}SHUTBOX_PROXY=http://proxy:99999", "must be an HTTP proxy"),
        (f"{PLAIN}SHUTBOX_BACKUPS=-1", "SHUTBOX_BACKUPS must be a whole number from 0"),
        (f"{PLAIN}SHUTBOX_HEARTBEAT_URL=monitor.example/{TOKEN}", "SHUTBOX_HEARTBEAT_URL must be"),
        (
            f"{PLAIN}SHUTBOX_HEARTBEAT_URL=ftp://monitor.example/{TOKEN}",
            "SHUTBOX_HEARTBEAT_URL must be",
        ),
        (
            f"{PLAIN}SHUTBOX_HEARTBEAT_URL=http://monitor.example:99999/{TOKEN}",
            "SHUTBOX_HEARTBEAT_URL must be",
        ),
        (f"{PLAIN}SHUTBOX_TURN_SECS=5", "Did you mean SHUTBOX_TURN_SECONDS"),
    ],
)
def test_a_bad_setting_names_its_cause_and_never_the_token(tmp_path, content, cause):
    with pytest.raises(BadSetting, match=cause) as refusal:
        from_file(tmp_path, content)
    assert TOKEN not in str(refusal.value)


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("никому не показывай", "cp1251"),
        ("никому не показывай", "cp866"),
        ("トークンを共有しない…", "shift_jis"),
        ("토큰을 공유하지 마세요", "cp949"),
        ("不要分享令牌", "gbk"),
        ("nie udostępniaj, źle", "cp1250"),
        ("gizli, paylaşmayın", "cp1254"),
    ],
)
def test_a_comment_in_any_code_page(tmp_path, mark, comment, encoding):
    for padding in ("", " "):  # an even and an odd length
        content = mark + f"# {comment}{padding}\r\n{PLAIN}".encode(encoding)
        assert from_file(tmp_path, content) == Settings(TOKEN, tmp_path / "data/shutbox.db", 45)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_a_path_keeps_its_accents(tmp_path, encoding):
    content = f"{PLAIN}SHUTBOX_DATABASE=données/é.db".encode(encoding)
    assert from_file(tmp_path, content).database == tmp_path / "données/é.db"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("proxy.example:3128", "http://proxy.example:3128"),
        ("HTTP://me:p@ss/w#rd@proxy.example:3128/", "http://me:p%40ss%2Fw%23rd@proxy.example:3128"),
        ("https://me:p%40ss@[::1]", "https://me:p%40ss@[::1]"),
    ],
)
def test_a_proxy_as_people_type_it(tmp_path, typed, url):
    loaded = from_file(tmp_path, PLAIN, SHUTBOX_PROXY=typed)
    assert loaded.proxy == url
    assert "me:" not in repr(loaded) + logs.redact(f"407 from url='{url}'")


@pytest.mark.parametrize(
    "value",
    ["$HOME/x.db", "${HOME}/x.db", "%APPDATA%/x.db", "sqlite:///x.db", "file:x.db", ":memory:"],
)
def test_a_database_that_is_no_plain_path_is_refused_unless_one_is_there(tmp_path, value):
    def load():
        return settings.load({"SHUTBOX_DATABASE": value}, tmp_path, needs_token=False)

    with pytest.raises(settings.BadSetting, match=r"Write (it as|the path in full)"):
        load()
    (tmp_path / value).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / value).touch()
    assert load().database == tmp_path / value


@pytest.mark.parametrize(("typed", "kept"), [("", 7), ("0", 0), ("30", 30)])
def test_how_many_backups_are_kept(tmp_path, typed, kept):
    assert from_file(tmp_path, f"{PLAIN}SHUTBOX_BACKUPS={typed}").backups == kept


@pytest.mark.parametrize(
    "url",
    [
        "https://monitor.example/5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278",
        "http://uptime_kuma:3001/api/push/Ab3dE?status=up&msg=OK&ping=",
        "https://me:word@[::1]:8443/ping",
    ],
)
def test_a_heartbeat_address_is_taken_as_a_monitor_gives_it_and_is_never_shown(tmp_path, url):
    loaded = from_file(tmp_path, f"{PLAIN}SHUTBOX_HEARTBEAT_URL={url}")
    assert loaded.heartbeat_url == url
    assert url not in repr(loaded)


@pytest.mark.parametrize("name", ["SHUTBOX_DATABASE", "SHUTBOX_BACKUPS", "DISCORD_TOKEN"])
@pytest.mark.parametrize("value", ["7 # all the scores", '"7"\t# seven', "# unset"])
def test_a_comment_that_came_with_a_value_is_named(tmp_path, name, value):
    with pytest.raises(BadSetting, match=f"{name} ends in a # comment"):
        load({"DISCORD_TOKEN": TOKEN, name: value}, tmp_path)


def test_a_database_that_ends_in_a_slash_is_a_folder(tmp_path):
    with pytest.raises(BadSetting, match="is a folder"):
        load({"DISCORD_TOKEN": TOKEN, "SHUTBOX_DATABASE": "data/"}, tmp_path)


def test_a_folder_in_the_place_of_the_file_holds_no_settings(tmp_path):
    (tmp_path / ".env").mkdir()
    assert load({"DISCORD_TOKEN": TOKEN}, tmp_path).token == TOKEN
    with pytest.raises(BadSetting, match="DISCORD_TOKEN is not set"):
        load({}, tmp_path)


@lacks("pipes as files")
def test_a_pipe_is_read_to_its_end_as_a_password_manager_writes_it(tmp_path):
    def write():
        with pipe.open("w") as file:
            for line in PLAIN.splitlines(keepends=True):
                file.write(line)
                file.flush()
                time.sleep(0.05)

    os.mkfifo(pipe := tmp_path / ".env")
    threading.Thread(target=write, daemon=True).start()
    assert load({}, tmp_path) == Settings(TOKEN, tmp_path / "data/shutbox.db", 45)


@lacks("endless files")
def test_a_file_that_never_ends_is_read_only_up_to_the_limit(tmp_path):
    (tmp_path / ".env").symlink_to("/dev/zero")
    with pytest.raises(BadSetting, match="larger than"):
        load({}, tmp_path)


def test_compose_passes_values_on_as_they_are():
    assert re.search(
        r"path: ../.env\s+format: raw",
        (Path(__file__).parents[1] / "deploy/compose.yaml").read_text("utf-8"),
    )
