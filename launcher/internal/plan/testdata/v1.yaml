# Every key of version 1. Later releases must go on reading this file.
version: 1
name: gemm-demo
run: ./gemm -n 8192 -o "my result.npy"
np: 3
wdir: /scratch
env: {LEVEL: 2, TOKEN: }
one_world: true
key_file: job.key
relay: relay.example.org:7400
relay_token: sesame
stun: [stun.example.org:3478]
lanes: quic
max_rate: 200Mbit/s
outage_limit: 5m
facets:
  - name: campus
    hosts: [node1:4, node2:4]
    np: 8
    gateway: login
    ssh: ssh -J bastion
    net: 10.1.0.0/16
    port_range: 7000-7100
  - name: cloud
    hostfile: cloud.hosts
    ppn: 2
    listen: 203.0.113.5:7401
    run: [./gemm-arm, -n, 8192]
    env: [LEVEL=3]
    max_rate: 1.5 Gbit/s
    require: {arch: aarch64, cores: 16, memory: 64GiB, gpus: 2, gpu_model: H100, nodes: 2}
  - name: spot
    optional: true
    provision:
      up: ./rent.sh
      down: ./return.sh
ports:
  row0: [cloud, campus]
