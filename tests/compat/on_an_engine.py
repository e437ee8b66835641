"""`webenv deploy` on a real engine, with stand-in containers. `make test-docker` runs this; `make test` does not.

The image is a static BusyBox, as Debian's busybox-static has it, with scripts in place of Magento's and GitLab's tools.
"""

import io
import os
import secrets
import shutil
import tarfile
from pathlib import Path

import docker
import pytest
import urllib3

from support.task_files import free_port
from webenv.cli import main

ENGINE = {name: value for name, value in os.environ.items() if name.startswith("DOCKER_")}
NOTE = '#!/bin/sh\necho "$(basename "$0") $*" >> /www/index.html\n'
FILES = {
    "var/www/magento2/bin/magento": NOTE,
    "bin/mysql": NOTE,
    "bin/gitlab-ctl": "#!/bin/sh\ncat /etc/gitlab/gitlab.rb >> /www/index.html\n",
    "opt/gitlab/embedded/bin/runsvdir-start": "#!/bin/sh\nexec httpd -f -p 8023 -h /www\n",
    "etc/gitlab/gitlab.rb": "external_url 'http://elsewhere'\n",
    "www/index.html": "",
}


@pytest.fixture
def image(monkeypatch):
    for name, value in ENGINE.items():
        monkeypatch.setenv(name, value)
    busybox = shutil.which("busybox")
    assert busybox, "This needs a static BusyBox, such as Debian's busybox-static."
    files = {name: text.encode() for name, text in FILES.items()} | {"bin/busybox": Path(busybox).read_bytes()}
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            tar.addfile(entry, io.BytesIO(content))
        for applet in ("sh", "httpd", "sed", "cat", "basename"):
            link = tarfile.TarInfo(f"bin/{applet}")
            link.type, link.linkname = tarfile.SYMTYPE, "busybox"
            tar.addfile(link)
    engine, name = docker.from_env(), f"webenv-stand-in-{secrets.token_hex(4)}"
    changes = ['CMD ["httpd", "-f", "-p", "80", "-h", "/www"]']
    engine.api.import_image_from_data(archive.getvalue(), name, changes=changes)
    yield name
    for container in engine.containers.list(all=True, filters={"name": name}):
        container.remove(force=True)
    engine.images.remove(name)


def test_start_check_stop_and_reset(image):
    ports = {site: free_port() for site in ("shopping", "gitlab")}
    choices = [
        f"--{flag}={site}={value}" for site in ports for flag, value in (("port", ports[site]), ("image", image))
    ]

    def deploy(verb, *flags):
        return main(["deploy", verb, *ports, "--prefix", f"{image}-", "--wait", "120", *flags])

    def page(site):
        return urllib3.request("GET", f"http://127.0.0.1:{ports[site]}/").data.decode()

    assert [deploy("start", *choices), deploy("check")] == [0, 0]
    fresh = page("shopping")
    assert f"--base-url=http://localhost:{ports['shopping']}\nmysql " in fresh and fresh.endswith("cache:flush\n")
    assert page("gitlab") == f"external_url 'http://localhost:{ports['gitlab']}'\n"
    docker.from_env().containers.get(f"{image}-shopping").exec_run(["mysql", "an agent's order"])
    assert [deploy("stop"), deploy("check"), deploy("start")] == [0, 1, 0]
    assert "an agent's order" in page("shopping")
    assert deploy("reset") == 0 and page("shopping") == fresh
    assert deploy("stop", "--remove") == 0 and not docker.from_env().containers.list(all=True, filters={"name": image})
