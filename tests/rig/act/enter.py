"""The first program in a new network namespace: `enter.py SOCKET_FD PORT,PORT COMMAND...`.

It brings loopback up, listens on the ports, hands the listeners out, and becomes the command.
"""

import fcntl
import os
import socket
import struct
import sys

SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1

if __name__ == "__main__":
    descriptor, ports, *command = sys.argv[1:]
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    listeners = [socket.create_server(("127.0.0.1", int(port))) for port in ports.split(",")]
    with socket.socket(fileno=int(descriptor)) as outside:
        socket.send_fds(outside, [b"."], [listener.fileno() for listener in listeners])
    os.execv(command[0], command)
