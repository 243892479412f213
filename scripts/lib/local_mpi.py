"""Starts ranks with Open MPI's mpirun on this machine alone, for the tests and the benchmark of weft::shard."""

import os

# Ranks talk through shared memory and the loopback interface only. They may outnumber the cores, and run as root.
SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    # Containers often forbid one process to read another's memory.
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    # Otherwise mpirun waits a second before it ends the other ranks of a job that has failed.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def environment(over_tcp: bool = False) -> dict[str, str]:
    return {**os.environ, **SETTINGS, "OMPI_MCA_btl": "self,tcp" if over_tcp else "self,vader"}
