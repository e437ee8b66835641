"""`webenv deploy` with the real SDK and a stand-in engine. `make test-docker` runs on_an_engine.py."""

import pytest

from support.docker_api import docker_api
from support.task_files import free_port
from webenv.cli import main
from webenv.compat.deployment import containers

ADMIN, SMALL = "shopping_admin_final_0719", "am1n3e/webarena-verified-reddit"


@pytest.fixture
def engine(monkeypatch):
    monkeypatch.setattr(containers, "_POLL_SECONDS", 0)
    with docker_api(monkeypatch, [ADMIN, SMALL, "ghcr.io/kiwix/kiwix-serve:3.3.0"]) as engine:
        yield engine


def deploy(arguments):
    return main(["deploy", *arguments.split()])


def test_start_check_stop_and_reset(engine, capsys):
    engine.statuses = [1]
    assert deploy(f"start shopping_admin --host 127.0.0.1 --port shopping_admin={(port := free_port())}") == 0
    assert f"export SHOPPING_ADMIN={(base := f'http://127.0.0.1:{port}')}/admin\n" in capsys.readouterr().out
    first = engine.containers["shopping_admin"]
    assert first["Config"]["HostConfig"]["PortBindings"] == {"80/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(port)}]}
    failed, address, secure, *rest = steps = [each.removeprefix("/var/www/magento2/bin/") for each in first["commands"]]
    assert failed == address == f"magento setup:store-config:set --base-url={base}" and f"value='{base}/'" in secure
    settings = [f"magento config:set admin/security/password_{name} 0" for name in ("is_forced", "lifetime")]
    assert rest == [*settings, "magento cache:flush"]
    assert [deploy(f"{verb} shopping_admin") for verb in ("check", "stop", "check", "start")] == [0, 0, 1, 0]
    assert engine.containers["shopping_admin"] is first
    assert deploy("start shopping_admin --host localhost") == 2
    assert deploy("reset shopping_admin") == 0 and f"{base}/admin" in capsys.readouterr().out
    second = engine.containers["shopping_admin"]
    assert second is not first and len(second["commands"]) == len(steps) - 1
    assert deploy("stop shopping_admin --remove") == 0 and engine.containers == {}


def test_verifieds_images_set_themselves_up(engine):
    assert deploy(f"start reddit --benchmark webarena-verified --prefix b- --port reddit={(port := free_port())}") == 0
    made = engine.containers["b-webarena_verified_reddit"]
    assert (made["Config"]["Env"], made["commands"]) == ([f"WA_ENV_CTRL_EXTERNAL_SITE_URL=http://localhost:{port}"], [])


def test_a_step_that_keeps_failing_is_named(engine, capsys):
    engine.statuses = [3] * 9
    assert deploy(f"start shopping_admin --wait 0 --port shopping_admin={free_port()}") == 1
    assert "setup:store-config:set` exits with status 3" in capsys.readouterr().err


def test_a_container_that_was_started_by_hand_is_reset_at_its_address(engine, monkeypatch, capsys):
    engine.add("shopping_admin", {"Image": ADMIN, "Labels": {}})
    monkeypatch.setenv("SHOPPING_ADMIN", url := f"http://127.0.0.1:{free_port()}/admin")
    assert deploy("reset shopping_admin") == 0 and url in capsys.readouterr().out


def test_classifieds_is_checked_and_reset_through_its_own_pages(engine, sites, monkeypatch):
    monkeypatch.setenv("CLASSIFIEDS_RESET_TOKEN", "a&b")
    assert deploy("check classifieds") == deploy("reset classifieds") == 0
    assert sites.posts == [("/ads/index.php?page=reset", {"token": "a&b"})]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("reset shopping_admin reddit", "docker load --input postmill-populated-exposed-withimg.tar"),
        ("start gitlab --benchmark webarena-verified", "docker pull am1n3e/webarena-verified-gitlab"),
        ("reset gitlab", "exists, of another image: gitlab/gitlab-ce"),
        ("stop --remove", "exists, of another image: gitlab/gitlab-ce"),
        ("start wikipedia", "needs --data"),
        ("start map", "map is no single container"),
        ("start forum", "Unknown site 'forum'"),
        ("start --host http://box", "without http://"),
        ("start --port reddit=99999", "SITE=PORT"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(arguments, said, engine, capsys):
    for name, image in {"gitlab": "gitlab/gitlab-ce", "shopping_admin": ADMIN}.items():
        engine.add(name, {"Image": image, "Labels": {}})
    before = repr(engine.containers)
    assert deploy(arguments) == 2 and repr(engine.containers) == before
    [line] = capsys.readouterr().err.splitlines()
    assert said in line


def test_without_an_engine(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    assert deploy("check") == 1 and "No Docker engine answers" in capsys.readouterr().err
