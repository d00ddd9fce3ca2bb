package tasks_test

import (
	"context"
	"fmt"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
)

// pool stands for tasks.Main in these examples: it runs driver on four goroutine ranks.
func pool(driver func(*tasks.Task) error) {
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error { return tasks.Run(w, driver) })
	if err != nil {
		fmt.Println(err)
	}
}

var square = tasks.Register("square", func(_ *tasks.Task, x int) (int, error) { return x * x, nil })

var sum = tasks.Register("sum", func(_ *tasks.Task, terms []int) (total int, _ error) {
	for _, term := range terms {
		total += term
	}
	return total, nil
})

func Example() {
	pool(func(t *tasks.Task) error {
		squares := tasks.Map(t, square, []int{1, 2, 3, 4})
		total, err := tasks.Reduce(t, sum, squares).Get()
		fmt.Println(total)
		return err
	})
	// Output: 30
}

type Greeting struct {
	Text   string
	Answer tasks.Future[int]
}

var greet = tasks.Register("greet", func(_ *tasks.Task, g Greeting) (string, error) {
	answer, err := g.Answer.Get() // ready before the task starts
	return fmt.Sprint(g.Text, answer), err
})

func ExampleFuture() {
	pool(func(t *tasks.Task) error {
		text, err := greet.Submit(t, Greeting{"seven squared is ", square.Submit(t, 7)}).Get()
		fmt.Println(text)
		return err
	})
	// Output: seven squared is 49
}

// A function that submits itself is registered in init, since Go forbids a variable to depend on itself.
var fibonacci *tasks.Func[int, int]

func init() {
	fibonacci = tasks.Register("fibonacci", func(t *tasks.Task, n int) (int, error) {
		if n < 2 {
			return n, nil
		}
		terms, err := tasks.GetAll(tasks.Map(t, fibonacci, []int{n - 1, n - 2}))
		return terms[0] + terms[1], err
	})
}

func ExampleFunc_Submit() {
	pool(func(t *tasks.Task) error {
		f, err := fibonacci.Submit(t, 10, tasks.Retries(2)).Get()
		fmt.Println(f)
		return err
	})
	// Output: 55
}

var sumOfRanks = tasks.Register("sum of ranks", func(t *tasks.Task, _ struct{}) (int, error) {
	return mpi.AllreduceValue(t.Comm(), t.Comm().Rank(), mpi.Sum)
})

func ExampleRanks() {
	pool(func(t *tasks.Task) error {
		total, err := sumOfRanks.Submit(t, struct{}{}, tasks.Ranks(3)).Get()
		fmt.Println(total)
		return err
	})
	// Output: 3
}
