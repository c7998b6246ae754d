"""Work as a count of calls, which unlike time is the same on every machine."""

import cProfile


def calls_made(run):
    with cProfile.Profile() as profile:
        run()
    return sum(entry.callcount for entry in profile.getstats())
