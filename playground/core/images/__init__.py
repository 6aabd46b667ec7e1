"""Inputs that are pictures, and drawings that become such inputs."""
