"""Says why the server cannot listen at an address. Gradio reports every cause as a lack of free ports."""

import errno
import socket

from pipeline.errors import InputError

HIGHEST_PORT = 65535


def check_address(host: str, port: int | None) -> None:
    """With no `port`, only the host is checked: Gradio then looks for a free one."""
    if port is not None and not 1 <= port <= HIGHEST_PORT:
        raise InputError(f"There is no port {port}. Give a --port from 1 to {HIGHEST_PORT}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host.strip("[]"), port or 0), family=family).close()
    except OSError as error:
        raise InputError(_explained(error, host, port)) from None


def _explained(error: OSError, host: str, port: int | None) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is in use. Stop the program that has it, or give another --port."
    if error.errno == errno.EACCES and port:
        return f"This user may not listen on port {port}. Give another --port, above 1023."
    if error.errno in (errno.EADDRNOTAVAIL, socket.EAI_NONAME, socket.EAI_AGAIN):
        return f"{host} is not an address of this computer. Give another --host, or leave it out."
    return f"The server cannot listen at {host}: {error.strerror}."
