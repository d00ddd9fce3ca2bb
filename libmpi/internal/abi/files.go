package abi

type file struct{ object }

var files = registry[file]{noun: "file", class: classFile, kind: kindFile}

// nullFile has the error handler of calls that have no file, and that which a file starts with.
var nullFile = &file{object{handle: fileNull}}

func init() { nullFile.handler.Store(errorsReturn) }

func (x *call) getFile(i int) *file {
	f := resolve(x, &files, i)
	if x.on = &nullFile.object; f != nil {
		x.on = &f.object
	}
	return f
}

func (x *call) getFileOrNull(i int) *file {
	if x.getHandle(kindFile, i) == fileNull {
		x.on = &nullFile.object
		return nullFile
	}
	return x.getFile(i)
}
