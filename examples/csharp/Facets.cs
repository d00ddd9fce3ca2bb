// Each facet has its own world, and the port "all" joins them.
//
//   mcs -out:facets.exe examples/csharp/Facets.cs lib/csharp/Gompi.cs
//   gompirun -facets 2 -n 2 mono facets.exe
using System;
using Gompi;

static class Facets
{
    static void Main()
    {
        Mpi.Run(world =>
        {
            Port all = Mpi.Port("all");
            int total = all.Allreduce(1, Op.Sum);
            if (world.Rank == 0) Console.WriteLine($"C#: facet {all.Facet} of {all.FacetCount} has {world.Size} of the {total} ranks");
        });
    }
}
