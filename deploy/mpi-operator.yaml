# Two workers of two ranks under Kubeflow's MPI Operator, whose hostfile and ssh
# options gompirun finds by itself. The image needs gompirun, ssh and sshd, set up
# as the operator's base image has them.
# It has been checked against the operator's documented fields, but no cluster has run it: see docs/clusters.md.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: hello
spec:
  slotsPerWorker: 2
  launcherCreationPolicy: WaitForWorkersReady
  runPolicy:
    cleanPodPolicy: Running # workers run sshd, which would otherwise outlive the job
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: launcher
              image: registry.example.org/hello
              command: [gompirun, /hello]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: registry.example.org/hello
