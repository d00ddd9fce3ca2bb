// Calls everything that the C# binding offers.
using System;
using System.Linq;
using Gompi;

static class Binding
{
    static void Check(bool ok, string what)
    {
        if (!ok) throw new Exception("not true: " + what);
    }

    static void Main()
    {
        Mpi.Run(world =>
        {
            int left = (world.Rank + world.Size - 1) % world.Size, right = (world.Rank + 1) % world.Size;
            var room = new double[200000];
            Request send = world.Isend(Enumerable.Repeat((double)world.Rank, 100000).ToArray(), right, 7);
            GC.Collect();
            Status status = world.Recv(room);
            send.Wait();
            Check(status.Source == left && status.Tag == 7 && status.Count == 100000 && room[99999] == left, "a message arrives");

            var word = new[] { world.Rank + 5L };
            world.Bcast(word, 1);
            Check(word[0] == 6, "Bcast");
            Check(world.Allreduce((float)world.Rank, Op.Max) == world.Size - 1, "Allreduce");
            Check(world.Allgather(new[] { world.Rank }).SequenceEqual(Enumerable.Range(0, world.Size)), "Allgather");
            using (Comm half = world.Split(world.Rank % 2)) Check(half.Rank == world.Rank / 2, "Split");
            Check(Mpi.Port("all").At(0, 1) == 1, "At");

            string refusal = "";
            try { world.Send(word, world.Size); } catch (MpiException e) { refusal = e.Message; }
            Check(refusal.Contains("invalid rank"), "an error is an exception");
            // The runtime turns SIGSEGV into this exception, so it must still get the signal.
            try { refusal = ((string[])null)[0]; } catch (NullReferenceException) { refusal = ""; }
            world.Barrier();
            if (world.Rank == 0 && refusal == "") Console.WriteLine($"passed on {world.Size} ranks");
        });
    }
}
