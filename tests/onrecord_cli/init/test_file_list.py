"""Which files go into the jobs' archive."""

from onrecord_cli.init.file_list import files_on_disk, own_files
from tests.rig import ROOT


def test_a_download_of_the_repository_gives_the_jobs_every_file_that_a_clone_does():
    assert set(own_files(ROOT)) - set(files_on_disk(ROOT)) == set()
