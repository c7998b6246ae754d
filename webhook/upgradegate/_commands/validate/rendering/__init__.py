"""What the real Kustomize, Flux and Helm make of a repository, traced back to its files.

The real programs run because a second Kustomize would drift from the first.
"""

from upgradegate._commands.validate.rendering.charts import crds_of_chart
from upgradegate._commands.validate.rendering.rendered import Rendered
