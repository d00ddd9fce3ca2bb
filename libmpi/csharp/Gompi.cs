// A small binding of MPI for C#, over the standard binary interface. Compile it with your
// program, under .NET or Mono, and start that with gompirun.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Gompi
{
    /// <summary>A built-in operation of reductions.</summary>
    public enum Op { Sum = 0x21, Min = 0x22, Max = 0x23, Prod = 0x24, BitAnd = 0x28, BitOr = 0x29, BitXor = 0x2a }

    /// <summary>A call that failed. The message says which, and why.</summary>
    public sealed class MpiException : Exception
    {
        internal MpiException(string message, int errorClass) : base(message) { ErrorClass = errorClass; }

        /// <summary>The value of one of mpi.h's MPI_ERR_ constants.</summary>
        public int ErrorClass { get; }
    }

    /// <summary>Where a message came from, and how many elements it had.</summary>
    public struct Status
    {
        public int Source, Tag, Count;
    }

    public static class Mpi
    {
        public const int AnySource = -1, AnyTag = -2;

        /// <summary>Runs this rank's part of a job. An exception that escapes ends the job.</summary>
        public static void Run(Action<Comm> rank)
        {
            int provided;
            Native.Check(Native.MPI_Init_thread(IntPtr.Zero, IntPtr.Zero, Native.ThreadMultiple, out provided));
            Native.Check(Native.MPI_Comm_set_errhandler(Native.World, Native.ErrorsReturn));
            try
            {
                rank(new Comm(Native.World));
            }
            catch (Exception e)
            {
                Console.Error.WriteLine(e);
                Native.MPI_Abort(Native.World, 1);
            }
            Native.Check(Native.MPI_Finalize());
        }

        /// <summary>Gets the port "all", or one that the job file names. No other rank takes part.</summary>
        public static Port Port(string name)
        {
            IntPtr port;
            Native.Check(Native.GOMPI_Port(Encoding.UTF8.GetBytes(name + "\0"), out port));
            return new Port(port);
        }
    }

    /// <summary>A communicator. Its buffers are arrays of numbers, or of bool.</summary>
    public class Comm : IDisposable
    {
        internal IntPtr Handle;

        internal Comm(IntPtr handle)
        {
            int rank, size;
            Native.Check(Native.MPI_Comm_rank(handle, out rank));
            Native.Check(Native.MPI_Comm_size(handle, out size));
            Handle = handle;
            Rank = rank;
            Size = size;
        }

        public int Rank { get; }
        public int Size { get; }

        public void Send<T>(T[] data, int dest, int tag = 0) where T : struct
        {
            using (var b = Pinned.Of(data)) Native.Check(Native.MPI_Send(b.Address, data.Length, b.Type, dest, tag, Handle));
        }

        public Status Recv<T>(T[] room, int source = Mpi.AnySource, int tag = Mpi.AnyTag) where T : struct
        {
            return Irecv(room, source, tag).Wait();
        }

        /// <summary>Starts a send. The array must not change until the request has been waited for.</summary>
        public Request Isend<T>(T[] data, int dest, int tag = 0) where T : struct
        {
            return new Request(Pinned.Of(data), (Pinned b, out IntPtr r) => Native.MPI_Isend(b.Address, data.Length, b.Type, dest, tag, Handle, out r));
        }

        public Request Irecv<T>(T[] room, int source = Mpi.AnySource, int tag = Mpi.AnyTag) where T : struct
        {
            return new Request(Pinned.Of(room), (Pinned b, out IntPtr r) => Native.MPI_Irecv(b.Address, room.Length, b.Type, source, tag, Handle, out r));
        }

        public void Barrier() { Native.Check(Native.MPI_Barrier(Handle)); }

        public void Bcast<T>(T[] data, int root) where T : struct
        {
            using (var b = Pinned.Of(data)) Native.Check(Native.MPI_Bcast(b.Address, data.Length, b.Type, root, Handle));
        }

        /// <summary>Replaces each element with the result over all ranks.</summary>
        public void Allreduce<T>(T[] data, Op op) where T : struct
        {
            using (var b = Pinned.Of(data)) Native.Check(Native.MPI_Allreduce(Native.InPlace, b.Address, data.Length, b.Type, (IntPtr)(int)op, Handle));
        }

        public T Allreduce<T>(T value, Op op) where T : struct
        {
            var one = new[] { value };
            Allreduce(one, op);
            return one[0];
        }

        /// <summary>Returns all ranks' arrays, which must be equally long, one after another.</summary>
        public T[] Allgather<T>(T[] part) where T : struct
        {
            var whole = new T[checked(part.Length * Size)];
            using (Pinned from = Pinned.Of(part), to = Pinned.Of(whole))
                Native.Check(Native.MPI_Allgather(from.Address, part.Length, from.Type, to.Address, part.Length, to.Type, Handle));
            return whole;
        }

        /// <summary>Makes a communicator of the ranks that give the same color, which is not negative, ordered by key.</summary>
        public Comm Split(int color, int key = 0)
        {
            IntPtr part;
            Native.Check(Native.MPI_Comm_split(Handle, color, key, out part));
            return new Comm(part);
        }

        public void Dispose()
        {
            if (Handle != Native.World && Handle != Native.NoComm) Native.Check(Native.MPI_Comm_free(ref Handle));
        }
    }

    /// <summary>A communicator over every rank of some facets, facet by facet.</summary>
    public sealed class Port : Comm
    {
        internal Port(IntPtr handle) : base(handle)
        {
            int facet, count;
            Native.Check(Native.GOMPI_Facet(handle, out facet));
            Native.Check(Native.GOMPI_Facet_count(handle, out count));
            Facet = facet;
            FacetCount = count;
        }

        public int Facet { get; }
        public int FacetCount { get; }

        /// <summary>Returns the port's number for a rank of a facet.</summary>
        public int At(int facet, int rank)
        {
            int portRank;
            Native.Check(Native.GOMPI_Port_rank(Handle, facet, rank, out portRank));
            return portRank;
        }
    }

    /// <summary>A send or receive under way, which keeps its array in place until Wait.</summary>
    public sealed class Request
    {
        internal delegate int Start(Pinned buffer, out IntPtr request);

        readonly Pinned buffer;
        IntPtr handle;

        internal Request(Pinned buffer, Start start)
        {
            this.buffer = buffer;
            int code = start(buffer, out handle);
            if (code != 0) buffer.Dispose();
            Native.Check(code);
        }

        public Status Wait()
        {
            using (buffer)
            {
                var status = new int[Native.StatusSize];
                int count;
                Native.Check(Native.MPI_Wait(ref handle, status));
                Native.Check(Native.MPI_Get_count(status, buffer.Type, out count));
                return new Status { Source = status[0], Tag = status[1], Count = count };
            }
        }
    }

    sealed class Pinned : IDisposable
    {
        static readonly Dictionary<Type, int> Types = new Dictionary<Type, int>
        {
            { typeof(sbyte), 0x240 }, { typeof(byte), 0x241 }, { typeof(short), 0x248 }, { typeof(ushort), 0x249 },
            { typeof(int), 0x250 }, { typeof(uint), 0x251 }, { typeof(long), 0x258 }, { typeof(ulong), 0x259 },
            { typeof(float), 0x210 }, { typeof(double), 0x214 }, { typeof(bool), 0x238 },
        };

        GCHandle pin;
        public IntPtr Address, Type;

        public static Pinned Of<T>(T[] array) where T : struct
        {
            int type;
            if (!Types.TryGetValue(typeof(T), out type)) throw new ArgumentException("MPI has no datatype for " + typeof(T));
            var pin = GCHandle.Alloc(array, GCHandleType.Pinned);
            return new Pinned { pin = pin, Address = pin.AddrOfPinnedObject(), Type = (IntPtr)type };
        }

        public void Dispose()
        {
            if (pin.IsAllocated) pin.Free();
        }
    }

    static class Native
    {
        const string Library = "libmpi_abi.so.1";

        public const int ThreadMultiple = 4096, StatusSize = 8, MaxErrorString = 512;
        public static readonly IntPtr NoComm = (IntPtr)0x100, World = (IntPtr)0x101, ErrorsReturn = (IntPtr)0x143, InPlace = (IntPtr)1;

        public static void Check(int code)
        {
            if (code == 0) return;
            var text = new byte[MaxErrorString];
            int length, errorClass;
            MPI_Error_string(code, text, out length);
            MPI_Error_class(code, out errorClass);
            throw new MpiException(Encoding.UTF8.GetString(text, 0, length), errorClass);
        }

        [DllImport(Library)] public static extern int MPI_Init_thread(IntPtr argc, IntPtr argv, int required, out int provided);
        [DllImport(Library)] public static extern int MPI_Finalize();
        [DllImport(Library)] public static extern int MPI_Abort(IntPtr comm, int code);
        [DllImport(Library)] public static extern int MPI_Error_string(int code, [Out] byte[] text, out int length);
        [DllImport(Library)] public static extern int MPI_Error_class(int code, out int errorClass);
        [DllImport(Library)] public static extern int MPI_Comm_set_errhandler(IntPtr comm, IntPtr handler);
        [DllImport(Library)] public static extern int MPI_Comm_rank(IntPtr comm, out int rank);
        [DllImport(Library)] public static extern int MPI_Comm_size(IntPtr comm, out int size);
        [DllImport(Library)] public static extern int MPI_Comm_split(IntPtr comm, int color, int key, out IntPtr part);
        [DllImport(Library)] public static extern int MPI_Comm_free(ref IntPtr comm);
        [DllImport(Library)] public static extern int MPI_Send(IntPtr data, int count, IntPtr type, int dest, int tag, IntPtr comm);
        [DllImport(Library)] public static extern int MPI_Isend(IntPtr data, int count, IntPtr type, int dest, int tag, IntPtr comm, out IntPtr request);
        [DllImport(Library)] public static extern int MPI_Irecv(IntPtr room, int count, IntPtr type, int source, int tag, IntPtr comm, out IntPtr request);
        [DllImport(Library)] public static extern int MPI_Wait(ref IntPtr request, [In, Out] int[] status);
        [DllImport(Library)] public static extern int MPI_Get_count(int[] status, IntPtr type, out int count);
        [DllImport(Library)] public static extern int MPI_Barrier(IntPtr comm);
        [DllImport(Library)] public static extern int MPI_Bcast(IntPtr data, int count, IntPtr type, int root, IntPtr comm);
        [DllImport(Library)] public static extern int MPI_Allreduce(IntPtr from, IntPtr to, int count, IntPtr type, IntPtr op, IntPtr comm);
        [DllImport(Library)] public static extern int MPI_Allgather(IntPtr from, int count, IntPtr type, IntPtr to, int eachCount, IntPtr eachType, IntPtr comm);
        [DllImport(Library)] public static extern int GOMPI_Port(byte[] name, out IntPtr port);
        [DllImport(Library)] public static extern int GOMPI_Facet(IntPtr port, out int facet);
        [DllImport(Library)] public static extern int GOMPI_Facet_count(IntPtr port, out int count);
        [DllImport(Library)] public static extern int GOMPI_Port_rank(IntPtr port, int facet, int rank, out int portRank);
    }
}
