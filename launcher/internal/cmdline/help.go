package cmdline

// Help is what --help prints.
const Help = `gompirun starts an MPI job on one host, on a cluster, or across clusters.

Usage:
  gompirun [flags] PROGRAM [ARGS] [: [flags] PROGRAM [ARGS]]...
  gompirun -facets job.yaml [flags] [PROGRAM [ARGS]]
  gompirun invite | join | status ...       (each has its own -help)
  gompirun cloud plan|up|down|list ...      rent machines on EC2 or GCP
  gompirun keygen | relay | check ...       (each has its own -help)

Examples:
  gompirun -n 4 ./app                       four ranks on this host
  gompirun -H node1:4,node2:4 ./app         eight ranks over ssh
  gompirun -n 1 ./boss : -n 7 ./worker      two programs in one world
  gompirun -site a:4 -site me@cloud:8 ./app one world over two networks
  gompirun -facets 2 -n 2 ./app             two facets of two ranks, here
  gompirun -facets job.yaml                 every facet of a job file, from here
  gompirun -facets job.yaml -facet cloud    only this site's facet

Ranks and hosts:
  -n, -np N                 ranks (of each facet); by default, one for each slot
  -H, -hosts a:4,b:4        hosts, with their slots
  -hostfile, -f FILE        lines of "host:4" or "host slots=4"
  -N, -ppn N                ranks on each host
  --map-by HOW              slot (the default), node, socket or ppr:N:socket; may end in :PE=N
  --map-by traffic:FILE     keep ranks together that talked most in a -report FILE
  --bind-to WHAT            none (the default), hwthread, core, socket or numa
  --rankfile FILE           lines of "rank 0=node1 slot=0-3"
  --report-bindings         print each rank's CPUs
  --oversubscribe           allow more ranks than the hosts' stated slots
  -ssh COMMAND              how to reach hosts, such as "ssh -F ./config"
  -net CIDR                 the network on which ranks talk
  -port-range LOW-HIGH      the ports on which they listen
  -host-timeout TIME        give up on a silent host after this long (60s)

The programs:
  -x NAME[=VALUE]           pass on a variable; also -genv NAME VALUE
  -env NAME VALUE           the same, for this program alone
  -wdir DIR                 work in DIR
  -stdin RANK|all|none      who gets standard input (0)

Sites and their files:
  -site HOSTS               one site's hosts, as for -H; repeat it for each site
  -send 'PATTERN'           copy these files to hosts that lack them; may be repeated
  -collect 'PATTERN'        bring these files back at the end; may be repeated
  -relay HOST:PORT          a relay through which sites find a direct path

Facets:
  -facets N|FILE            N facets that run the same, or a job file
  -facet NAME               start only this facet of the job file; may be repeated
  -one-world                the world communicator spans all facets
  -lanes auto|quic|tcp      what links are made of (auto)
  -max-rate RATE            cap each link, such as 200Mbit/s
  -outage-limit TIME        how long a link may be down (2m)

Watching and stopping:
  --tag-output, -l          begin each line with its rank
  --output-filename NAME    also write NAME.RANK.out and NAME.RANK.err
  -report FILE              write where the time went, as a page or as FILE.json
  -trace FILE               write a timeline of all facets, for Perfetto
  --timeout TIME            say what each rank is waiting for, and exit 124
  -grace TIME               how long ranks have to end after Ctrl-C (5s)
  -restarts N               run the job again, up to N times, if it loses a rank or host
  --dry-run                 print where each rank would run
  -q, --quiet               leave out the bytes sent on each link
  --version, --help

Most flags of Open MPI and hydra work too: docs/gompirun.md lists them all.
Flags take one dash or two. A TIME is 90s, 2m or a number of seconds.
Ctrl-\ (SIGQUIT) prints what each rank is waiting for, and the job goes on.
`
