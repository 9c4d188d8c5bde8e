"""Every submission system that Tellmark can connect to, by its key in `model.systems`."""

from tellmark.connect.base import Remote
from tellmark.connect.hotcrp import HotCrp
from tellmark.connect.ojs import Ojs

REMOTES: dict[str, type[Remote]] = {"ojs": Ojs, "hotcrp": HotCrp}
