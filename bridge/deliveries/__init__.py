"""The ways to start a run. ONRECORD_DELIVERY names a module here, whose `create(settings)` makes one."""

from importlib import import_module

from bridge.deliveries.base import Delivery
from onrecord.settings import Settings


def delivery_for(settings: Settings) -> Delivery:
    delivery: Delivery = import_module(f"{__name__}.{settings.delivery}").create(settings)
    return delivery
