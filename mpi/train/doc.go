// Package train trains one model on many ranks, each with its own share of the
// data. It needs no framework: a model is a list of named float32 tensors, in
// host or GPU memory.
//
// A [Trainer] wraps your optimiser. It starts every rank from the first rank's
// tensors, and averages the gradients before each update:
//
//	t, err := train.New(all, optimizer, tensors, train.Config{})
//	err = t.Run(func() error {
//		for t.Steps() < steps {
//			batch := sampler.Batch(t.Steps(), t.Comm().Rank(), t.Comm().Size())
//			model.Backward(batch, t.Ready)
//			if err := t.Step(len(batch)); err != nil {
//				return err
//			}
//		}
//		return nil
//	})
//
// Gradients are summed on each host, then in each facet, then between facets.
// [Config] makes that last, slow level cheap, with compression and local steps.
package train
