"""The whole loop, with scripted replies of the language model and real tools."""

from support.emblem_hunt import TEAM, hunt
from support.running import lines
from webenv_agents.clova.memory import Memory


def test_an_episode_fails_loc_learns_from_the_wiki_and_new_instances_pass(tmp_path):
    memory = ("--agent-arg", f"memory={tmp_path / 'memory'}")
    before, _ = hunt(tmp_path / "before", "1-2")
    [failed], tutor = hunt(tmp_path / "learning", "0", "--learn", *memory, "--agent-arg", "captions=1")
    after, _ = hunt(tmp_path / "after", "1-2", *memory)
    assert [result["success"] for result in (*before, failed, *after)] == [False, False, False, True, True]
    assert f"'{TEAM}') gave [" in tutor.requests("whole")[0] and "\npicture 1: " in tutor.requests("whole")[0]
    told = news(lines(tmp_path / "learning" / failed["learning"]["log"]))
    assert told[0].startswith("From the wiki and the shop: LOC kept") and told[1].endswith("They are stored.")
    [learnt] = Memory(tmp_path / "memory").prompts.listing()
    assert (learnt.tool, learnt.concept) == ("loc", TEAM.lower())


def news(log):
    return [thought for line in log if (thought := line.get("turn", {}).get("thought"))]
