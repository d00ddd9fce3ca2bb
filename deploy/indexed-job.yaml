# Four ranks as a Kubernetes Indexed Job, with no launcher and no ssh.
# An API server has checked this manifest, but no cluster has run it: see docs/clusters.md.
#
#   kubectl create secret generic gompi --from-literal=secret="$(gompirun keygen)"
#   kubectl apply -f indexed-job.yaml
apiVersion: v1
kind: Service
metadata:
  name: hello
spec:
  clusterIP: None # gives each pod a name in DNS
  publishNotReadyAddresses: true
  selector:
    batch.kubernetes.io/job-name: hello
---
apiVersion: batch/v1
kind: Job
metadata:
  name: hello
spec:
  completionMode: Indexed
  completions: 4 # completions, parallelism and GOMPI_SIZE are equal
  parallelism: 4
  backoffLimit: 0 # a restarted rank cannot rejoin
  template:
    spec:
      subdomain: hello
      restartPolicy: Never
      containers:
        - name: rank
          image: registry.example.org/hello # your image, holding the program
          command: [/hello]
          env:
            - name: GOMPI_COORDINATOR
              value: hello-0.hello:7300
            - name: GOMPI_SIZE
              value: "4"
            - name: GOMPI_SECRET
              valueFrom:
                secretKeyRef: {name: gompi, key: secret}
