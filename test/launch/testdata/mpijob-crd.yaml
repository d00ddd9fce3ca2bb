# A stand-in for the MPI Operator's definition of an MPIJob, with only the documented fields that
# deploy/mpi-operator.yaml might use. It lets an API server refuse a misspelt or misplaced one.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mpijobs.kubeflow.org
spec:
  group: kubeflow.org
  scope: Namespaced
  names: {kind: MPIJob, plural: mpijobs}
  versions:
    - name: v2beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [mpiReplicaSpecs]
              properties:
                slotsPerWorker: {type: integer, minimum: 1}
                launcherCreationPolicy: {type: string, enum: [AtStartup, WaitForWorkersReady]}
                mpiImplementation: {type: string, enum: [OpenMPI, Intel, MPICH]}
                sshAuthMountPath: {type: string}
                runPolicy:
                  type: object
                  properties:
                    cleanPodPolicy: {type: string, enum: [None, Running, All]}
                    ttlSecondsAfterFinished: {type: integer}
                mpiReplicaSpecs:
                  type: object
                  required: [Launcher]
                  properties:
                    Launcher: &replicas
                      type: object
                      required: [template]
                      properties:
                        replicas: {type: integer}
                        template:
                          type: object
                          properties:
                            spec:
                              type: object
                              required: [containers]
                              properties:
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    required: [name, image]
                                    properties:
                                      name: {type: string}
                                      image: {type: string}
                                      command: {type: array, items: {type: string}}
                                      args: {type: array, items: {type: string}}
                    Worker: *replicas
