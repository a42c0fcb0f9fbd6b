"""Every kind of study, a line each, in the order of `dossim --help`.

Importing a study's function here adds it to STUDIES, and so to `dossim`, to the command line, to
batches and to resuming.
"""

# isort: skip_file
from dossim.running.plans.kinds import STUDIES as STUDIES

from dossim.studies.run.command import run as run
from dossim.studies.compare.command import compare as compare
from dossim.studies.sweep.command import sweep as sweep
from dossim.studies.design.command import design as design
from dossim.studies.handicap.command import handicap as handicap
from dossim.studies.tournament.command import tournament as tournament
from dossim.studies.tune.command import tune as tune
from dossim.studies.advise.command import advise as advise
