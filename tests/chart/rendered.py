"""Reading rendered objects, which are given by `Kind/name`."""

from upgradegate._gates.config.loading import load_config


def pod(objects, component):
    return objects[f"Deployment/upgradegate-{component}"]["spec"]["template"]


def config_of(objects, folder):
    """The config that the webhook's pods would load."""
    file = folder / "config.yaml"
    file.write_text(pod(objects, "webhook")["metadata"]["annotations"]["upgradegate/config.yaml"])
    return load_config(file)
